import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { tr } from "../language.ts";
import { IconButton } from "./icon.tsx";

const PAGE_ROWS = 25;

/** The rows of one page, and the control that turns it. It turns to `wanted`, an index, when that changes. */
export function usePage<Row>(rows: readonly Row[], size = PAGE_ROWS, wanted = -1): [Row[], ComponentChildren] {
  const [chosen, setPage] = useState(0);
  useLayoutEffect(() => {
    if (wanted >= 0) setPage(Math.floor(wanted / size));
  }, [wanted, size]);
  const last = Math.max(0, Math.ceil(rows.length / size) - 1);
  const page = Math.min(chosen, last);
  const shown = rows.slice(page * size, (page + 1) * size);
  const pager = last > 0 && (
    <div class="pager">
      {page * size + 1}–{page * size + shown.length} / {rows.length}
      <IconButton
        icon="previous"
        label={tr("Previous page", "上一页")}
        isIdle={page === 0}
        onClick={() => setPage(page - 1)}
      />
      <IconButton
        icon="next"
        label={tr("Next page", "下一页")}
        isIdle={page === last}
        onClick={() => setPage(page + 1)}
      />
    </div>
  );
  return [shown, pager];
}

interface PagedProps<Row> {
  rows: readonly Row[];
  size?: number;
  wanted?: number;
  children(row: Row): ComponentChildren;
}

/** A list of any length, in a bounded number of elements. */
export function Paged<Row>({ rows, size, wanted, children }: PagedProps<Row>): JSX.Element {
  const [shown, pager] = usePage(rows, size, wanted);
  return (
    <div class="rows">
      {shown.map((row) => children(row))}
      {pager}
    </div>
  );
}
