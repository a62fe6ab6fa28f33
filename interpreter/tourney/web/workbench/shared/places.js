// Leads from a problem to where it can be mended. Each room says which problems are its own.

const finders = [];

// `finder` takes a problem, and gives a button's `label` and what it does (`go`), or null.
export const offerPlaces = (finder) => finders.push(finder);

export const places = (problem) => finders.map((finder) => finder(problem)).find(Boolean) ?? null;
