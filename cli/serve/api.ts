import { createApiHandler } from "../../functions/api.ts";
import { createPredictHandler } from "../../functions/predict.ts";
import { ROUTES } from "../../functions/routes.ts";
import type { Telemetry } from "../../lib/service/telemetry.ts";
import { FolderStore } from "../../lib/store/folder-store.ts";
import type { Queue, Store, UploadSigner } from "../../lib/store/store.ts";
import { reportFailure } from "../terminal/failure.ts";
import { createGateway, type Gateway, type HttpHandler } from "./gateway.ts";

/** Looking at a folder costs next to nothing, so a new version is served at once. */
const FOLDER_RECHECK_MS = 20;

/** The deployed HTTP functions behind a local gateway. */
export function createApi(store: Store, queue: Queue, signerFor?: (host: string) => UploadSigner): Gateway {
  const telemetry: Telemetry = { fault: (_where, error) => reportFailure(error) };
  const recheckMs = store instanceof FolderStore ? FOLDER_RECHECK_MS : undefined;
  const functions: Record<"predict" | "api", HttpHandler> = {
    predict: createPredictHandler({ store, telemetry, recheckMs }),
    api: (event) => {
      const signUpload = signerFor?.(event.requestContext.domainName);
      return createApiHandler({ store, queue, signUpload, telemetry })(event);
    },
  };
  return createGateway(
    Object.fromEntries(Object.entries(ROUTES).map(([key, name]) => [key, functions[name]])),
  );
}
