// How a page's request reaches Python. The static site has another of these, which asks a worker.

export const post = (job, request, { key = "", signal = null } = {}) =>
  fetch(`private/${job}`, {
    method: "POST",
    referrerPolicy: "same-origin", // With no referrer at all, some browsers send no Origin either.
    headers: { "Content-Type": "application/json", Authorization: `Bearer ${encodeURIComponent(key)}` },
    body: JSON.stringify(request),
    signal,
  });
