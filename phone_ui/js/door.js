/** The way in: the code from the address, or else from whoever is at the page. */

import { form, h } from "./dom.js";
import { holdNotice } from "./no-script.js";
import { cover } from "./parts/cover.js";
import { t } from "./words.js";

/** @typedef {{url: string, address: string, code: string}} Invite */

/** @param {string} code @returns {Promise<Invite | "wrong" | "slow_down" | "unreachable">} */
export async function checkCode(code) {
  try {
    const response = await fetch(`/invite.json?code=${encodeURIComponent(code)}`);
    if (response.ok) return await response.json();
    if (response.status === 429) return "slow_down";
    return response.status === 403 ? "wrong" : "unreachable";
  } catch {
    return "unreachable";
  }
}

/**
 * Resolves once the right code has been given.
 * @param {(complaint: string) => void} asking Called each time that the page asks for it. @returns {Promise<Invite>}
 */
export async function enter(asking = () => {}) {
  const given = new URLSearchParams(location.search).get("code");
  const answer = given ? await checkCode(given) : null;
  holdNotice();
  if (answer && typeof answer === "object") return answer;
  const invite = await askForCode(given ?? "", answer ? t(`door.${answer}`) : "", asking);
  history.replaceState(null, "", `?code=${encodeURIComponent(invite.code)}`);
  return invite;
}

/** @param {string} value @param {string} complaint @param {(complaint: string) => void} asking @returns {Promise<Invite>} */
function askForCode(value, complaint, asking) {
  return new Promise((resolve) => {
    const plain = { autocomplete: "off", autocapitalize: "none", autocorrect: "off", spellcheck: "false" };
    const input = h("input", { id: "code", value, "aria-describedby": "code-hint code-problem", ...plain });
    const problem = h("p", { id: "code-problem", class: "problem", role: "alert" }, complaint);
    const submit = async () => {
      const answer = input.value.trim() ? await checkCode(input.value) : "wrong";
      if (typeof answer === "string") {
        problem.replaceChildren(t(`door.${answer}`));
        return asking(problem.innerText);
      }
      door.remove();
      resolve(answer);
    };
    const door = h(
      "main",
      { class: "door" },
      cover(),
      form(
        { class: "entry" },
        submit,
        h("h2", {}, t("door.heading")),
        h("label", { for: "code" }, t("door.code")),
        input,
        h("button", { class: "primary" }, t("door.submit")),
        problem,
        h("p", { id: "code-hint", class: "hint" }, t("door.hint")),
      ),
    );
    document.body.append(door);
    input.focus();
    asking(complaint);
  });
}
