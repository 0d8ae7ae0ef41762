// Sends each line of the file "in" through the flow named by the argument, with no network or
// store. Writes the results to "out", and prints the seconds taken. A first pass warms it up.
"use strict";

const fs = require("fs");
const http = require("http");
const RED = require("node-red");

const settings = {
  ...require("./settings.json"),
  userDir: __dirname,
  httpNodeRoot: "/",
  logging: { console: { level: "error" } },
};

// The flow's nodes are a chain, and the last reports to its global context.
function runAll(first, bodies) {
  return new Promise((resolve) => {
    const results = [];
    first.context().global.set("deliver", (result) => {
      if (results.push(result) === bodies.length) {
        resolve(results);
      } else {
        queueMicrotask(() => first.receive({ payload: bodies[results.length] }));
      }
    });
    first.receive({ payload: bodies[0] });
  });
}

async function measure() {
  const first = RED.nodes.getNode(process.argv[2]);
  const bodies = fs.readFileSync("in", "utf8").split("\n");
  await runAll(first, bodies);
  const start = performance.now();
  const results = await runAll(first, bodies);
  console.log((performance.now() - start) / 1000);
  fs.writeFileSync("out", results.join("\n"));
  process.exit(0);
}

RED.init(http.createServer(), settings);
RED.events.once("flows:started", measure);
RED.start();
