// Both kinds of credentials keep their tokens in sessionStorage: for this tab, and gone when it closes.
import { ApiError } from "../lib/api.js";
import { slot } from "../lib/storage.js";

const RENEW_EARLY_MILLISECONDS = 60_000;

const base64url = (bytes) =>
  btoa(String.fromCharCode(...new Uint8Array(bytes)))
    .replaceAll("+", "-")
    .replaceAll("/", "_")
    .replaceAll("=", "");
const randomText = () => base64url(crypto.getRandomValues(new Uint8Array(32)));

/** The token's claims. They are not verified, so they are only for display. */
function claimsOf(token) {
  const payload = atob(token.split(".")[1].replaceAll("-", "+").replaceAll("_", "/"));
  return JSON.parse(new TextDecoder().decode(Uint8Array.from(payload, (byte) => byte.charCodeAt(0))));
}

/** The token of `pincite serve`, if it has one. `ask()` resolves to a token that the server accepts. */
export class ServerToken {
  constructor(base, ask) {
    Object.assign(this, { base, ask, stored: slot(base, "token") });
  }

  get signedIn() {
    return Boolean(this.stored.get());
  }

  /** `user` is the server's word for the caller. Only a user with a token of their own has a name. */
  nameOf(user) {
    const name = /^user:([^/]*)/.exec(user)?.[1];
    if (name) return decodeURIComponent(name);
    return user.startsWith("reader") ? "a reader" : "the administrator";
  }

  /** This browser's own secret, which keeps its conversations apart from those of others with the token. */
  get visitor() {
    const stored = slot(this.base, "visitor", localStorage);
    if (!stored.get()) stored.set(randomText());
    return stored.get();
  }

  async token(refused) {
    // Requests share one form, and go on where they were once it is filled in.
    if (refused && refused === (this.stored.get() ?? true))
      this.asking ??= this.ask()
        .then(this.stored.set)
        .finally(() => (this.asking = null));
    await this.asking;
    return this.stored.get();
  }

  signOut() {
    this.stored.clear();
    location.reload();
  }
}

/** Cognito's authorization code flow with PKCE. */
export class Cognito {
  signedIn = true;

  constructor(base, { domain, client_id }) {
    Object.assign(this, { domain, client_id, redirect_uri: base.href });
    this.tokens = slot(base, "tokens");
    this.attempt = slot(base, "attempt");
  }

  /** The server knows a person only by an id. */
  nameOf(user) {
    return this.tokens.get().email ?? user;
  }

  /** Completes a sign-in that Cognito has just sent back here. */
  async resume() {
    const reply = new URLSearchParams(location.search);
    if (!reply.has("code") && !reply.has("error")) return;
    const attempt = this.attempt.get();
    this.attempt.clear();
    history.replaceState(null, "", this.redirect_uri + (attempt?.hash ?? ""));
    if (!attempt || attempt.state !== reply.get("state"))
      throw new Error("That sign-in was not started here.");
    if (reply.has("error"))
      throw new Error(`Sign-in failed: ${reply.get("error_description") ?? reply.get("error")}`);
    const { redirect_uri } = this;
    const grant = {
      grant_type: "authorization_code",
      code: reply.get("code"),
      code_verifier: attempt.verifier,
    };
    if (!(await this.exchange({ ...grant, redirect_uri })))
      throw new Error("Sign-in took too long. Try again.");
  }

  async token(refused) {
    const tokens = this.tokens.get();
    if (tokens && tokens.access !== refused && Date.now() < tokens.renewAt) return tokens.access;
    // Requests share one renewal, since a rotated refresh token works only once.
    this.renewal ??= this.renew(tokens?.refresh).finally(() => (this.renewal = null));
    return this.renewal;
  }

  async renew(refresh_token) {
    const access = refresh_token && (await this.exchange({ grant_type: "refresh_token", refresh_token }));
    return access || this.signIn();
  }

  /** Leaves the page, so it never resolves. */
  async signIn() {
    const attempt = { state: randomText(), verifier: randomText(), hash: location.hash };
    this.tokens.clear();
    this.attempt.set(attempt);
    const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(attempt.verifier));
    const challenge = { code_challenge: base64url(digest), code_challenge_method: "S256" };
    const { redirect_uri } = this;
    this.leaveFor("oauth2/authorize", {
      response_type: "code",
      redirect_uri,
      state: attempt.state,
      ...challenge,
    });
    return new Promise(() => {});
  }

  async signOut() {
    const token = this.tokens.get()?.refresh;
    this.tokens.clear();
    if (token) await this.post("oauth2/revoke", { token }).catch(() => {});
    this.leaveFor("logout", { logout_uri: this.redirect_uri });
  }

  /** The new access token, or null if Cognito refuses the grant. */
  async exchange(grant) {
    const response = await this.post("oauth2/token", grant).catch(() => null);
    if (response?.status === 400) return null;
    if (!response?.ok)
      throw new ApiError({ code: "unreachable", detail: "The sign-in service cannot be reached." });
    const { access_token, id_token, refresh_token = grant.refresh_token, expires_in } = await response.json();
    const renewAt = Date.now() + expires_in * 1000 - RENEW_EARLY_MILLISECONDS;
    const { email } = claimsOf(id_token);
    this.tokens.set({ access: access_token, refresh: refresh_token, renewAt, email });
    return access_token;
  }

  post(path, fields) {
    const body = new URLSearchParams({ client_id: this.client_id, ...fields });
    return fetch(new URL(path, this.domain), { method: "POST", body });
  }

  leaveFor(path, fields) {
    location.assign(
      new URL(`${path}?${new URLSearchParams({ client_id: this.client_id, ...fields })}`, this.domain),
    );
  }
}
