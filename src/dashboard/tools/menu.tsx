import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { ToolsView } from "../../server/control/tools.js";
import { counted } from "../../views/figures.js";
import { filterOf, link } from "../shell/route.js";

interface ToolMenuProps extends Pick<ToolsView, "tools"> {
  chosen?: string;
  query: { name?: string; search?: string };
}

/** The list is one stop for Tab, and the arrow keys move within it. */
export function ToolMenu({ tools, chosen, query }: ToolMenuProps): VNode {
  const list = useRef<HTMLDivElement>(null);
  const { search } = query;
  const stop = tools.find(({ name }) => name === chosen) ?? tools[0];

  // Not scrollIntoView, which would move the page as well.
  useLayoutEffect(() => {
    const [box, item] = [list.current, list.current?.querySelector<HTMLElement>("[tabindex='0']")];
    if (!box || !item) return;
    const below = item.offsetTop - box.scrollTop;
    if (below < 0 || below + item.offsetHeight > box.clientHeight)
      box.scrollTop = item.offsetTop - box.clientHeight / 2;
  }, [stop?.name]);

  const move = (event: KeyboardEvent): void => {
    const links = [...(list.current?.querySelectorAll("a") ?? [])];
    const at = links.indexOf(event.target as HTMLAnchorElement);
    const ends = at >= 0 && { Home: 0, End: links.length - 1 };
    const to = ({ ArrowDown: at + 1, ArrowUp: at - 1, ...ends } as Partial<Record<string, number>>)[event.key];
    if (event.key === "Enter" && at < 0) links[0]?.click();
    if (to === undefined) return;
    event.preventDefault();
    links[to]?.focus();
  };
  return (
    <nav class="card menu" aria-label="Tools" onKeyDown={move}>
      <input
        type="search"
        aria-label="Find a tool"
        placeholder="Find a tool"
        spellcheck={false}
        value={search ?? ""}
        onInput={({ currentTarget }) => filterOf("tools", query)("search").onType(currentTarget.value)}
      />
      <small role="status">
        {search && (tools.length > 0 ? `${counted(tools.length, "tool")} found` : "No tool matches")}
      </small>
      <div ref={list}>
        {tools.map(({ name, writes, upstream }) => (
          <a
            key={name}
            href={link("tools", { name, search })}
            tabindex={name === stop?.name ? 0 : -1}
            aria-current={name === chosen ? "page" : undefined}
          >
            <code>{name}</code> {upstream ? <span class="chip doubt">real</span> : writes && <small>writes</small>}
          </a>
        ))}
      </div>
    </nav>
  );
}
