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

export async function request(path, body) {
  // A header is sent as one byte a character, and the server compares UTF-8.
  const bytes = String.fromCharCode(...new TextEncoder().encode(token.get()));
  const response = await fetch(`api/console${path}`, {
    method: body ? "POST" : "GET",
    headers: { Authorization: `Bearer ${bytes}` },
    body: body && JSON.stringify(body),
  });
  if (response.ok) return response.json();
  const fault = await response.json().catch(() => null);
  throw new Refused(response.status, fault?.error.message ?? `The server answered ${response.status}.`);
}
