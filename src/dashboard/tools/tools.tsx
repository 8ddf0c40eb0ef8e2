import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { ToolsView, ToolView } from "../../server/control/tools.js";
import { counted } from "../../views/figures.js";
import { Value } from "../../views/value.js";
import { Pending, useView } from "../shell/live.js";
import { Choice, Copyable, Empty, Heading } from "../shell/parts.js";
import { filterOf, link, type PageRoute } from "../shell/route.js";
import { TryCall } from "./try.js";

const FINDABLE_FROM = 30;

function Tool({ name, url, faults }: { name: string } & ToolsView): VNode {
  const { data, error } = useView<ToolView>("tool", { name }, { once: true });
  if (!data) return <Pending error={error} />;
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
          <details>
            <summary class="muted">How the mock answers</summary>
            <Value label="Responses" value={responses} />
          </details>
        )}
      </section>
    </div>
  );
}

export function Tools({ query }: PageRoute): VNode {
  const { data, error } = useView<ToolsView>("tools", {}, { once: true });
  const [search, setSearch] = useState("");
  if (!data) return <Pending error={error} />;
  const { url, tools } = data;
  const chosen = query.name ?? tools[0]?.name;
  const field = filterOf("tools", { name: chosen });
  return (
    <>
      <Heading title="Tools" facts={[`This sandbox serves ${counted(tools.length, "tool")}`]} />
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
      {chosen === undefined ? (
        <Empty title="No contracts">
          <p>Make some from a tool list or an OpenAPI file with toolquake import.</p>
        </Empty>
      ) : (
        <div class="beside">
          <nav class="card menu" aria-label="Tools">
            {tools.length >= FINDABLE_FROM && (
              <input
                type="search"
                aria-label="Find a tool"
                placeholder="Find a tool"
                onInput={({ currentTarget }) => setSearch(currentTarget.value.toLowerCase())}
              />
            )}
            {tools
              .filter(({ name }) => name.toLowerCase().includes(search))
              .map(({ name, writes, upstream }) => (
                <a key={name} href={link("tools", { name })} aria-current={name === chosen ? "page" : undefined}>
                  <code>{name}</code>{" "}
                  {upstream ? <span class="chip doubt">real</span> : writes && <small>writes</small>}
                </a>
              ))}
          </nav>
          <Choice label="Tool" options={tools.map(({ name }) => name)} {...field("name")} />
          <Tool key={chosen} name={chosen} {...data} />
        </div>
      )}
    </>
  );
}
