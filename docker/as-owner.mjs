// Starts as root only to give /reports to the owner of /project, then runs toolquake as that user.
// Docker makes a missing host folder as root, and no fixed user could both write there and leave files that are yours.
import { chownSync, statSync } from "node:fs";

const NODE_USER = { uid: 1000, gid: 1000 };

const owner = statSync("/project");
const { uid, gid } = owner.uid === 0 ? NODE_USER : owner;
if (statSync("/reports").uid === 0) chownSync("/reports", uid, gid);
process.setgroups([]);
process.setgid(gid);
process.setuid(uid);

await import("../dist/cli/main.js");
