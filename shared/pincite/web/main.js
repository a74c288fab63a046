import { Api } from "./lib/api.js";
import { button, fill, h, ignoreDoubleClicks, notice } from "./lib/dom.js";
import { secretForm, setDialogsAside } from "./lib/overlays.js";
import { watchingUser } from "./lib/same-user.js";
import { slot } from "./lib/storage.js";
import { Shell, brand } from "./shell/shell.js";
import { Cognito, ServerToken } from "./shell/sign-in.js";

const root = document.querySelector(".pincite");
const base = new URL(".", location.href);
const gate = h("main.gate");

/** Shows the content in front of the page, which stays as it is. */
function showGate(...content) {
  fill(gate, brand(), content);
  root.append(gate);
  gate.querySelector("input")?.focus();
}

async function credentialsFor() {
  const { cognito } = await new Api(base, { token: () => null }).get("sign-in");
  if (!cognito) return new ServerToken(base, askForToken);
  const credentials = new Cognito(base, cognito);
  await credentials.resume();
  return credentials;
}

function askForToken() {
  const focused = document.activeElement;
  const showDialogs = setDialogsAside(root);
  return new Promise((resolve) => {
    const form = secretForm("This server's token", "Sign in", async (typed) => {
      const token = typed.trim().replace(/[^ -~]/g, "?"); // a header can carry nothing else
      try {
        await new Api(base, { token: () => token }).get("me");
        gate.remove();
        showDialogs();
        focused?.focus();
        resolve(token);
      } catch (error) {
        const why = error.status === 401 ? "That is not the right token." : error.message;
        showGate(notice("danger", "warning", why), form);
      }
    });
    const isMidVisit = root.querySelector(".panes");
    showGate(isMidVisit && notice("info", "lock", "The server's token has changed. Sign in to go on."), form);
  });
}

/** With a shared token of `pincite serve`, each browser has its own conversations, beside those that all share. */
function apisFor(credentials, watched, user) {
  const plain = new Api(base, watched);
  const isShared = credentials instanceof ServerToken && credentials.signedIn && !user.startsWith("user:");
  if (!isShared) return { api: plain };
  return { api: new Api(base, watched, { "X-Pincite-Visitor": credentials.visitor }), sharedApi: plain };
}

/** Reloads, so that nothing of the earlier user's remains. It never resolves. */
function startAfresh() {
  fill(root);
  location.reload();
  return new Promise(() => {});
}

/** The tab's open questions and its address belong to one user, and are cleared for another. */
function claimTab(user, openQuestions) {
  const owner = slot(base, "user");
  if ((owner.get() ?? user) !== user) {
    openQuestions.clear();
    history.replaceState(null, "", base);
  }
  owner.set(user);
}

async function start() {
  try {
    const credentials = await credentialsFor();
    const watched = watchingUser(base, credentials, startAfresh);
    const { user, rights, groups } = await new Api(base, watched).get("me");
    const openQuestions = slot(base, "questions");
    claimTab(user, openQuestions);
    const leave = () => {
      openQuestions.clear();
      credentials.signOut();
    };
    const account = credentials.signedIn && { name: credentials.nameOf(user), groups, signOut: leave };
    if (rights.includes("read")) {
      const abilities = {
        canWrite: rights.includes("write"),
        isAdmin: groups.includes("admins"),
        takesPasswords: credentials instanceof ServerToken,
      };
      const session = { ...apisFor(credentials, watched, user), ...abilities, openQuestions };
      return new Shell(fill(root), session, account);
    }
    const advice = ", but have no access yet. Ask an administrator to add you to the readers.";
    const said = notice("info", "lock", "You are signed in as ", h("bdi", {}, account.name), advice);
    showGate(said, button(".button", leave, "Sign out"));
  } catch (error) {
    showGate(notice("danger", "warning", error.message), button(".button.primary", start, "Try again"));
  }
}

ignoreDoubleClicks(root);
start();
