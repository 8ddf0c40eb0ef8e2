// The least that any server does with a folder of YAML: it parses each file, and checks nothing.
import { readdirSync, readFileSync } from "node:fs";
import { parse } from "yaml";

for (const name of readdirSync("many")) parse(readFileSync(`many/${name}`, "utf8"));
