// The page that --html writes. It shows the rows that it holds, and edits nothing.

import { byId } from "./dom.js";
import { RowList } from "./list.js";

new RowList(byId("list")).merge(JSON.parse(byId("rows").textContent));
