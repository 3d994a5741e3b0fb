// In step 2: the options that say how to read any file, whatever the server made of it.

import { field, select, textInput } from "./controls.js";
import { h } from "./dom.js";
import { changeSettings } from "./state.js";

const LAYOUTS = {
  wide: "A column per rater",
  long: "A row per rating",
  "raters-in-rows": "A row per rater",
  "file-per-rater": "A file per rater",
  votes: "All votes in one cell",
  counts: "A count per level",
  "one-hot": "A tick per level",
  table: "Two raters' cross-table",
};
const ENCODINGS = {
  "utf-8": "Unicode (UTF-8)",
  "utf-16": "Unicode (UTF-16)",
  cp1252: "Western European",
  "mac-roman": "Western European (Mac)",
  cp1250: "Central European",
  cp1251: "Cyrillic",
  cp1253: "Greek",
  cp1254: "Turkish",
  cp1255: "Hebrew",
  cp1256: "Arabic",
  cp1257: "Baltic",
  cp874: "Thai",
  gb18030: "Chinese, simplified",
  big5hkscs: "Chinese, traditional",
  cp932: "Japanese",
  cp949: "Korean",
};
const DELIMITERS = { ",": "Commas", ";": "Semicolons", "\t": "Tabs", "|": "Bars" };
// These give a sheet other columns, whose roles then have to be found anew.
const RESHAPING = ["format", "header", "header_rows", "first_row", "delimiter", "encoding", "expand"];

// Text that is not a whole number is sent as it is, for the server to refuse by name.
const asRow = (text) => (/^\d+$/.test(text) ? Number(text) : text || undefined);

export function remediesView({ settings }) {
  const { reading } = settings;
  const set = (option, value) => {
    const { columns, format, ...rest } = reading;
    const reshapes = RESHAPING.includes(option);
    changeSettings({
      reading: JSON.parse(JSON.stringify({ ...(reshapes ? rest : reading), [option]: value })),
      roles: reshapes ? [] : settings.roles,
    });
  };
  const choice = (label, option, choices) =>
    field(
      label,
      select(reading[option], [[undefined, "Automatic"], ...choices], (value) => set(option, value)),
    );
  const typed = (label, value, onChange, placeholder) => field(label, textInput(value, onChange, { placeholder }));
  const row = (label, option) => typed(label, reading[option], (text) => set(option, asRow(text)), "Automatic");
  const skip = (text) =>
    set(
      "skip_rows",
      text
        ? text
            .split(/[\s,;]+/)
            .filter(Boolean)
            .map(asRow)
        : undefined,
    );
  const skipped = Array.isArray(reading.skip_rows) ? reading.skip_rows.join(", ") : "";
  const readBlanks = (level) => set("read_as", { ...reading.read_as, "": level || undefined });
  const nameRaters = (rater) => set("columns", { ...reading.columns, rater });
  return h(
    "details",
    { id: "reading-options" },
    h("summary", null, "More about reading the file"),
    h(
      "div",
      { class: "fields" },
      choice("Layout", "format", Object.entries(LAYOUTS)),
      choice("Encoding", "encoding", Object.entries(ENCODINGS)),
      choice("Cells are parted by", "delimiter", Object.entries(DELIMITERS)),
      choice("First row", "header", [
        [true, "Holds headings"],
        [false, "Holds ratings"],
      ]),
      choice("Rows of headings", "header_rows", [
        [1, "One"],
        [2, "Two, as with merged cells"],
      ]),
      choice("Decimal mark", "decimal", Object.entries({ ".": "Point", ",": "Comma" })),
      row("The table starts at row", "first_row"),
      row("The table ends at row", "last_row"),
      typed("Skip these rows", skipped, skip, "Such as 2, 15"),
      typed("Also means not rated", settings.notRated, (notRated) => changeSettings({ notRated }), "-99, skip"),
      typed("A blank cell means the level", reading.read_as?.[""], readBlanks, "None: it is not rated"),
      choice("A cell holds", "multi_label", [[true, "Several labels, such as a; b"]]),
      choice("A repeated rating", "duplicates", Object.entries({ first: "Keep the first", last: "Keep the last" })),
      field(
        "Raters are named by",
        select(
          reading.columns?.rater,
          [
            [undefined, "Automatic"],
            ["(file)", "Their files"],
          ],
          nameRaters,
        ),
      ),
      typed("In JSON, the list of rows", reading.expand, (path) => set("expand", path || undefined), "Automatic"),
    ),
  );
}
