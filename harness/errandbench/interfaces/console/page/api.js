// The server's routes, and the token that opens them.

export class Refused extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

export const token = {
  get: () => sessionStorage.getItem("token"),
  set: (value) => sessionStorage.setItem("token", value),
  forget: () => sessionStorage.removeItem("token"),
};

export function takeTokenFromLink() {
  const offered = new URLSearchParams(location.hash.slice(1)).get("token");
  if (!offered) return;
  token.set(offered);
  history.replaceState(null, "", location.pathname);
}

const TRIES = 4;
export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

// An action whose answer is lost is sent again under the same key, and the server carries it out only once.
export async function post(path, body) {
  const key = crypto.getRandomValues(new Uint32Array(4)).join("-");
  for (let tried = 1; ; tried++) {
    try {
      return await request(path, body, { "Idempotency-Key": key });
    } catch (error) {
      if (error instanceof Refused || tried === TRIES) throw error;
      await pause(200 * tried);
    }
  }
}

export async function request(path, body, headers = {}) {
  // A header is sent as one byte a character, and the server compares UTF-8.
  const bytes = String.fromCharCode(...new TextEncoder().encode(token.get()));
  const response = await fetch(`api/console${path}`, {
    method: body ? "POST" : "GET",
    headers: { ...headers, Authorization: `Bearer ${bytes}` },
    body: body && JSON.stringify(body),
  });
  if (response.ok) return response.json();
  const fault = await response.json().catch(() => null);
  throw new Refused(response.status, fault?.error.message ?? `The server answered ${response.status}.`);
}
