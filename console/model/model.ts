import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { ModelStatus } from "../../functions/schemas.ts";
import type { Settings } from "../../lib/settings.ts";
import type { ModelApi } from "../api.ts";

/** The model whose page is open. */
export interface Model {
  api: ModelApi;
  status: ModelStatus;
  /** Asks for the status now; call it after any change. */
  refresh(): void;
  /** Counts the calls of `refresh`, since not every change shows in the status. */
  changes: number;
  /** Changes the settings as they are stored at this moment, which starts training. */
  changeSettings(change: (settings: Settings) => Settings): Promise<void>;
}

export const ModelContext = createContext<Model | undefined>(undefined);

export const useModel = () => useContext(ModelContext) as Model;

/** A class such as "1" or "yes" says nothing without its column's name. */
export function useClassTitle(): (label: string) => string {
  const column = useModel().status.label;
  return (label) => (/^(-?[\d.]+|true|false|yes|no)$/i.test(label) ? `${column}: ${label}` : label);
}
