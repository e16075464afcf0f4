// A scene's link, and the snippet that puts it into a slide.

import { element } from "../widgets/js/shared.js";
import { link } from "./parts.js";

const ON_A_DISK = "These lead to this computer alone. Put the folder on your course page, and copy them there.";

function copyable(label, value) {
  const box = element("input", { value, readOnly: true, onfocus: () => box.select() });
  const button = element("button", { ariaLabel: `Copy: ${label}`, ariaLive: "polite" }, "Copy");
  button.onclick = () => {
    box.select();
    // navigator.clipboard is missing on a course page without HTTPS.
    if (document.execCommand("copy")) button.textContent = "Copied";
    button.focus();
  };
  return element("div", { className: "copyable" }, element("label", {}, label, box), button);
}

export function sharing(place, title) {
  const address = (params) => new URL(link(params), location).href;
  const frame = element("iframe", { src: address({ ...place, embed: "" }), title, width: 1280, height: 720 });
  return element(
    "details",
    {},
    element("summary", {}, "Link to this, or put it in a slide"),
    copyable("Link", address(place)),
    copyable("For a slide", frame.outerHTML),
    location.protocol === "file:" ? element("p", {}, ON_A_DISK) : "",
  );
}
