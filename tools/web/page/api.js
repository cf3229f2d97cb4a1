// Calls of the server. Every address is relative, and so carries the token.

export class CallError extends Error {
  /**
   * @param {string} message
   * @param {number} status 0 if the server did not answer
   */
  constructor(message, status) {
    super(message);
    this.status = status;
  }

  get isSuperseded() {
    return this.status === 409;
  }

  get isServerGone() {
    return this.status === 0 || this.status === 403;
  }
}

/**
 * @template {keyof Calls} Name
 * @param {Name} name
 * @param {object} [request]
 * @returns {Promise<Calls[Name]>}
 */
export async function call(name, request = {}) {
  const body = JSON.stringify(request);
  const headers = { "Content-Type": "application/json" };
  const response = await fetch(`api/${name}`, { method: "POST", headers, body }).catch(() => {
    throw new CallError("The server does not answer.", 0);
  });
  const isJson = response.headers.get("Content-Type") === "application/json";
  const answer = isJson ? await response.json() : { error: await response.text() };
  if (!response.ok) throw new CallError(answer.error, response.status);
  return answer;
}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** @param {unknown} error */
export const isSuperseded = (error) => error instanceof CallError && error.isSuperseded;
