import type { VNode } from "preact";
import type { ToolsView, ToolView } from "../../server/control/tools.js";
import { counted } from "../../views/figures.js";
import { Fold } from "../../views/kept.js";
import { Value } from "../../views/value.js";
import { Pending, useView } from "../shell/live.js";
import { Copyable, Empty, Heading } from "../shell/parts.js";
import { type PageRoute, useLanding } from "../shell/route.js";
import { ToolMenu } from "./menu.js";
import { TryCall } from "./try.js";

function Tool({ name, isSought, url, faults }: { name: string; isSought: boolean } & ToolsView): VNode {
  const { data, error } = useView<ToolView>("tool", { name }, { once: true });
  // On a narrow screen it lies below the list.
  useLanding(isSought && data !== undefined, () =>
    document.querySelector(".stack > section")?.scrollIntoView({ block: "nearest" }),
  );
  // After a restart the tool may be gone.
  if (!data || error) return <Pending error={error} />;
  const { service, version, description, http, input_schema, output_schema, responses, ...rest } = data.contract;
  const declared = rest.faults?.map(({ code, description = "", retryable, backoff, suggested_action }) =>
    [
      `${code} ${description}`.trim(),
      retryable !== undefined && (retryable ? "retryable" : "not retryable"),
      backoff && `${backoff} backoff`,
      suggested_action,
    ]
      .filter(Boolean)
      .join(" · "),
  );
  return (
    <div class="stack">
      <section class="card padded">
        <h2>
          <code>{name}</code>
        </h2>
        <p class="facts muted">
          {[
            service && `service ${service}`,
            version && `version ${version}`,
            http && `${http.method} ${http.path}`,
            rest.identity && `identity ${rest.identity.join(", ")}`,
            typeof rest.idempotency_key === "string" && `idempotency key ${rest.idempotency_key}`,
          ].map((fact) => fact && <span key={fact}>{fact}</span>)}
        </p>
        {description && <p>{description}</p>}
        <Copyable text={`${url}/tools/${name}`} />
      </section>
      <TryCall {...data} faults={faults} />
      <section class="card padded">
        <h3>Contract</h3>
        {declared && <Value label="Declared errors" value={declared.join("\n")} />}
        <div class="values">
          <Value label="Input schema" value={input_schema} />
          {output_schema && <Value label="Output schema" value={output_schema} />}
        </div>
        {responses && (
          <Fold name={`responses ${name}`}>
            <summary class="muted">How the mock answers</summary>
            <Value label="Responses" value={responses} />
          </Fold>
        )}
      </section>
    </div>
  );
}

export function Tools({ query: { name, search } }: PageRoute): VNode {
  const { data, error } = useView<ToolsView>("tools", { search }, { once: true });
  if (!data) return <Pending error={error} />;
  const { url, tools, total } = data;
  const chosen = name ?? tools[0]?.name;
  return (
    <>
      <Heading title="Tools" facts={[`This sandbox serves ${counted(total, "tool")}`]} />
      <div class="overview">
        <div class="card">
          <h2>The URL to give an agent</h2>
          <Copyable text={url} />
        </div>
        <div class="card">
          <h2>For an MCP client</h2>
          <Copyable text={`${url}/mcp`} />
        </div>
      </div>
      {total === 0 ? (
        <Empty title="No contracts">
          <p>Make some from a tool list or an OpenAPI file with toolquake import.</p>
        </Empty>
      ) : (
        <div class="beside">
          <ToolMenu tools={tools} chosen={chosen} query={{ name, search }} />
          {chosen && <Tool key={chosen} name={chosen} isSought={name !== undefined} {...data} />}
        </div>
      )}
    </>
  );
}
