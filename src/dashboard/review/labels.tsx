import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { LabelsPart } from "../../server/control/queries/labels.js";
import { counted } from "../../views/figures.js";
import { request, saveFile } from "../shell/api.js";
import { Problem, useAction } from "../shell/live.js";
import { Button } from "../shell/parts.js";
import { withQuery } from "../shell/route.js";

type Saved = Omit<LabelsPart, "text"> & { part: number };

/** Labels too many for one file come in parts, with a click for each, since a browser may drop a second download. */
export function ExportLabels(): VNode {
  const [saved, setSaved] = useState<Saved>();
  const { error, act } = useAction();
  const last = saved?.next ? saved : undefined;
  const save = async (): Promise<void> => {
    const part = (last?.part ?? 0) + 1;
    const response = await request(withQuery("api/labels", { from: last?.next }));
    saveFile(await response.arrayBuffer(), part > 1 ? `labels-${part}.json` : "labels.json");
    const { headers } = response;
    setSaved({ part, next: headers.get("x-next-from") ?? undefined, tooLarge: Number(headers.get("x-too-large")) });
  };
  return (
    <>
      <Button onClick={() => act(save)}>
        {last ? `Export part ${last.part + 1} of the labels` : "Export labels for calibrate"}
      </Button>
      {saved && (last || saved.tooLarge > 0) && (
        <p class="notice doubt" role="status">
          {last && "There are more labels than one file can hold. Export each part, and give them all to calibrate. "}
          {saved.tooLarge > 0 && `Left out, as too large for any file: ${counted(saved.tooLarge, "attempt")}.`}
        </p>
      )}
      <Problem error={error} />
    </>
  );
}
