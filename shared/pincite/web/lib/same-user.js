import { Api } from "./api.js";

/** Wraps credentials to check whose each new token is, and awaits `onChange` before sending another user's. */
export function watchingUser(base, credentials, onChange) {
  let known = null;
  async function identify(token, earlier) {
    const me = await new Api(base, { token: () => token }).get("me").catch((error) => {
      if (error.status !== 401) throw error;
    });
    const before = await earlier;
    if (me && before && me.user !== before) await onChange();
    return me?.user ?? before;
  }
  return {
    async token(refused) {
      const token = await credentials.token(refused);
      const earlier = known;
      if (known?.token !== token) known = { token, user: identify(token, earlier?.user) };
      await known.user.catch((error) => {
        known = earlier;
        throw error;
      });
      return token;
    },
  };
}
