// Draws nothing. It sets the cookie under which the server keeps this browser's work.

const LIFETIME = 30 * 24 * 3600; // seconds; longer than the work's, to tell that it has expired
const CONNECTION = "data-test-connection-state";
let newest;

export function render(component, { name, value }) {
  const secure = location.protocol === "https:" ? "; Secure" : "";
  document.cookie = `${name}=${value}; Max-Age=${LIFETIME}; Path=/; SameSite=Strict${secure}`;
  if (!newest) rerunOnReconnecting();
  newest = component;
}

export function remove() {}

// Streamlit leaves an idle page as it was, though the server may have forgotten its widgets.
function rerunOnReconnecting() {
  const app = document.querySelector(`[${CONNECTION}]`);
  const changed = () => {
    if (app.getAttribute(CONNECTION) === "CONNECTED") newest.setTriggerValue("click", true);
  };
  new MutationObserver(changed).observe(app, { attributeFilter: [CONNECTION] });
}
