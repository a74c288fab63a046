export class ApiError extends Error {
  constructor({ detail, code, status }) {
    super(detail);
    Object.assign(this, { code, status });
  }
}

export const unreachable = () =>
  new ApiError({ code: "unreachable", detail: "The server cannot be reached. Check your connection." });

export const passwordHeader = (password) =>
  password ? { "X-Pincite-Password": encodeURIComponent(password) } : {};

export class Api {
  /** `credentials.token(refused)` gives the bearer token: if it can, another than the one just refused. */
  constructor(base, credentials, headers = {}) {
    Object.assign(this, { base, credentials, headers });
  }

  async fetch(method, path, { query = {}, json, body, headers, signal } = {}) {
    const url = new URL(`v1/${path}`, this.base);
    for (const [name, values] of Object.entries(query))
      for (const value of [values ?? []].flat()) url.searchParams.append(name, value);
    const send = (token) => {
      const all = { ...this.headers, ...headers };
      if (token) all.Authorization = `Bearer ${token}`;
      if (json) all["Content-Type"] = "application/json";
      return fetch(url, { method, signal, headers: all, body: json ? JSON.stringify(json) : body }).catch(
        (error) => {
          throw signal?.aborted ? error : unreachable();
        },
      );
    };
    const token = await this.credentials.token();
    let response = await send(token);
    if (response.status === 401) response = await send(await this.credentials.token(token ?? true));
    if (response.ok) return response;
    if (response.status === 401)
      throw new ApiError({ code: "unauthorized", status: 401, detail: "Your sign-in was not accepted." });
    const problem = await response.json().catch(() => ({}));
    const { status } = response;
    if (status === 404) setTimeout(() => this.onNotFound?.(method, path)); // after the caller has seen the error
    throw new ApiError({
      detail: `The server answered with error ${status}. Try again.`,
      ...problem,
      status,
    });
  }

  async call(method, path, options) {
    return (await this.fetch(method, path, options)).json();
  }

  get(path, query) {
    return this.call("GET", path, { query });
  }

  /** Something that is already gone, perhaps deleted in another tab, counts as deleted. */
  async delete(path, query) {
    await this.fetch("DELETE", path, { query }).catch((error) => {
      if (error.status !== 404) throw error;
    });
  }

  /** Every item of a paged list. */
  async all(path, query) {
    const items = [];
    let cursor = null;
    do {
      const page = await this.get(path, { ...query, cursor, limit: 1000 });
      items.push(...page.items);
      cursor = page.next_cursor;
    } while (cursor);
    return items;
  }

  /** Calls `onEvent(name, data)` for each status, step and delta, and returns the Answer. */
  async chat(request, signal, onEvent) {
    const headers = { Accept: "text/event-stream" };
    const response = await this.fetch("POST", "chat", { json: request, headers, signal });
    for await (const [name, data] of serverEvents(response)) {
      if (name === "done") return data;
      if (name === "error") throw new ApiError(data);
      onEvent(name, data);
    }
    throw new ApiError({
      code: "unreachable",
      detail: "The connection was lost before the answer was complete.",
    });
  }
}

async function* serverEvents(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (;;) {
    const { value } = await reader.read().catch(() => ({}));
    if (value === undefined) return;
    const blocks = (rest + value).split("\n\n");
    rest = blocks.pop();
    for (const block of blocks) {
      const event = /^event: (\w+)\ndata: (.*)$/s.exec(block);
      if (event) yield [event[1], JSON.parse(event[2])];
    }
  }
}
