import type { ComponentChildren } from "preact";
import type { Resource } from "./use-resource.ts";

interface NoticeProps {
  tone: "info" | "warn" | "bad";
  title: ComponentChildren;
  children?: ComponentChildren;
}

export function Notice({ tone, title, children }: NoticeProps) {
  return (
    <section class={`notice ${tone}`}>
      <h2 aria-live="polite">{title}</h2>
      {children}
    </section>
  );
}

export function Failure({ title, error, retry }: { title: string; error: Error; retry(): void }) {
  return (
    <Notice tone="bad" title={title}>
      <p role="alert">{error.message}</p>
      <div>
        <button type="button" class="button" onClick={retry}>
          Try again
        </button>
      </div>
    </Notice>
  );
}

export function InlineError({ error }: { error?: Error }) {
  if (!error) return null;
  return (
    <p class="error" role="alert">
      {error.message}
    </p>
  );
}

export function Empty({ title, children }: { title: string; children: ComponentChildren }) {
  return (
    <section class="card empty">
      <h2>{title}</h2>
      {children}
    </section>
  );
}

interface LoadedProps<Data> {
  resource: Resource<Data>;
  /** Such as "the files". */
  what: string;
  children(data: Data): ComponentChildren;
}

export function Loaded<Data>({ resource: { data, error, reload }, what, children }: LoadedProps<Data>) {
  return (
    <>
      {error && <Failure title={`Could not load ${what}`} error={error} retry={reload} />}
      {data !== undefined && children(data)}
      {data === undefined && !error && (
        <p class="loading" role="status">
          <span class="spinner" /> Loading {what}…
        </p>
      )}
    </>
  );
}
