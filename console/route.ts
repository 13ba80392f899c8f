import { useEffect, useState } from "preact/hooks";

export const TABS = {
  report: "Report",
  try: "Try it",
  files: "Files",
  versions: "Versions",
  settings: "Settings",
} as const;
export type Tab = keyof typeof TABS;

export type Route = { page: "models" } | { page: "new" } | { page: "model"; model: string; tab: Tab };

/** Pages are in the fragment, because the paths under /models are the API's. */
export const HOME = "#/";
export const NEW_MODEL = "#/new";
export const linkTo = (model: string, tab: Tab = "report") => `#/models/${model}/${tab}`;

function currentRoute(): Route {
  const [, page, model, tab] = location.hash.split("/");
  if (page === "new") return { page };
  if (page !== "models" || !model) return { page: "models" };
  return { page: "model", model, tab: Object.hasOwn(TABS, tab) ? (tab as Tab) : "report" };
}

export function useRoute(): Route {
  const [route, setRoute] = useState(currentRoute);
  useEffect(() => {
    const follow = () => setRoute(currentRoute());
    addEventListener("hashchange", follow);
    follow();
    return () => removeEventListener("hashchange", follow);
  }, []);
  return route;
}
