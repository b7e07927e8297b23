// Requests with the operator's token, which is kept for this tab only.

const KEY = `ringback-token:${location.pathname}`;
const DEADLINE_MS = 30000;

export const token = () => sessionStorage.getItem(KEY) ?? "";

export const setToken = (value) => sessionStorage.setItem(KEY, value.trim());

/** Rejects with an error that has the response's `status`, if there was one. */
export async function request(path, body) {
  const headers = { Authorization: `Bearer ${token()}` };
  const post = body && { method: "POST", body: JSON.stringify(body) };
  const options = { headers, cache: "no-store", signal: AbortSignal.timeout(DEADLINE_MS), ...post };
  const response = await fetch(path, options).catch(() => {
    throw new Error("The server can't be reached.");
  });
  if (response.ok) return response;
  const { error = `The server answered ${response.status}.` } = await response.json().catch(() => ({}));
  throw Object.assign(new Error(error), { status: response.status });
}

export const json = async (path, body) => (await request(path, body)).json();

export const bytes = async (path) => new Uint8Array(await (await request(path)).arrayBuffer());
