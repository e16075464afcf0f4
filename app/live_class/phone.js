// A student's page. It follows the class's state, whose words are HTML that the server made safe.

const RETRY_MS = 1000;
const part = (id) => document.getElementById(id);
const letter = (choice) => String.fromCharCode(64 + choice);
let state, unsent, sending, refusal, picture, latestDrawing;

function optionButton(words, k) {
  const button = document.createElement("button");
  button.innerHTML = `<b>${letter(k + 1)}</b><span>${words}</span><b></b>`;
  button.onclick = () => {
    [unsent, refusal] = [{ poll: state.poll, choice: k + 1 }, null];
    draw();
    send();
  };
  return button;
}

// One at a time, so that the last tap is the one that counts.
async function send() {
  if (sending) return;
  sending = true;
  while (unsent) {
    const sent = unsent;
    try {
      const signal = AbortSignal.timeout?.(8000);
      const reply = await fetch(`/class/answer?${new URLSearchParams(sent)}`, { method: "POST", signal });
      if (!reply.ok) refusal = await reply.text();
      else if (sent.poll === state.poll) state.choice = sent.choice;
      if (unsent === sent) unsent = null;
      draw();
    } catch {
      await new Promise((again) => setTimeout(again, RETRY_MS));
    }
  }
  sending = false;
}

function status({ answer, choice }) {
  if (!answer) {
    if (unsent) return ["Sending…"];
    return [refusal ?? (choice ? "Sent. You can change it until the reveal." : "Choose one.")];
  }
  if (choice === answer) return [`Right: it is ${letter(answer)}.`, "right"];
  if (choice) return [`Not ${letter(choice)}. The answer is ${letter(answer)}.`, "wrong"];
  return [`The answer is ${letter(answer)}. No answer of yours came in time.`];
}

function draw() {
  const { answer, tally } = state;
  const own = !answer && unsent?.poll === state.poll ? unsent.choice : state.choice;
  const total = tally?.reduce((sum, count) => sum + count) || 1;
  [...part("options").children].forEach((button, k) => {
    const choice = k + 1;
    button.disabled = Boolean(answer);
    button.setAttribute("aria-pressed", choice === own);
    button.className = choice === answer ? "right" : answer && choice === own ? "wrong" : "";
    button.lastChild.textContent = tally?.[k] ?? "";
    button.style.setProperty("--share", `${(100 * (tally?.[k] ?? 0)) / total}%`);
  });
  const [words, verdict = ""] = status(state);
  if (part("status").textContent !== words) part("status").textContent = words;
  part("status").className = verdict;
  part("explore").hidden = !state.free;
}

async function fetchPicture(stop) {
  const reply = await fetch(`/class/picture?${new URLSearchParams({ of: state.picture, ...stop })}`);
  if (!reply.ok) throw new Error(await reply.text());
  return reply.json();
}

// The picture's scripts and styles are fetched only here, after a reveal.
async function drawPicture() {
  const [wanted, mine] = [state.picture, (latestDrawing = Symbol())];
  picture?.remove();
  const waiting = new Text(wanted ? "Loading the picture…" : "");
  part("picture").replaceChildren(waiting);
  if (!wanted) return;
  if (!document.querySelector("link[rel=stylesheet]")) {
    document.head.insertAdjacentHTML("beforeend", '<link rel="stylesheet" href="/class/picture.css">');
  }
  try {
    const drawing = import("/component/widgets.browser.js/picture.js");
    const [{ showPicture }, data] = await Promise.all([drawing, fetchPicture()]);
    if (latestDrawing !== mine) return;
    const atGate = (gate) => fetchPicture({ stop: data.gates.indexOf(gate) });
    picture = showPicture(part("picture"), data, { gate: data.gate, atGate });
    await picture.drawn; // Plotly takes half a minute on a slow line
    waiting.remove();
  } catch {
    // A browser keeps a failed script as failed, so only a reload helps.
    if (latestDrawing !== mine) return;
    part("picture").innerHTML = '<a id="again" href="/class">Load the picture again</a>';
  }
}

function take(fresh) {
  const old = state;
  state = fresh;
  if (fresh.poll !== old?.poll) {
    refusal = null;
    part("question").innerHTML = fresh.question;
    part("options").replaceChildren(...fresh.options.map(optionButton));
  }
  if (fresh.words !== old?.words) part("words").innerHTML = fresh.words ?? "";
  if (fresh.picture !== old?.picture) drawPicture();
  draw();
}

function showConnection(connected) {
  if (connected && !part("offline").hidden) part("again")?.click();
  part("offline").hidden = connected;
}

function begin(first) {
  part("explore").href = sessionStorage.explored ?? "/";
  take(first);
  follow("/class/live", take, showConnection);
}
