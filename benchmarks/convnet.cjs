// Trains the job on standard input with ConvNetJS, and prints the seconds that it took.
// Each job gets a process of its own and a first pass to warm up, which is when the JIT does best.
const convnet = require("convnetjs");

const { inputs, targets, hidden, activation, batch, rate, epochs } = JSON.parse(require("node:fs").readFileSync(0, "utf8"));
const net = new convnet.Net();
net.makeLayers([
  { type: "input", out_sx: 1, out_sy: 1, out_depth: inputs[0].length },
  ...hidden.map((size) => ({ type: "fc", num_neurons: size, activation })),
  { type: "regression", num_neurons: 1 },
]);
const trainer = new convnet.SGDTrainer(net, { learning_rate: rate, momentum: 0, batch_size: batch });
const volumes = inputs.map((row) => new convnet.Vol(row));
const wanted = targets.map((target) => [target]);

function train(count) {
  for (let epoch = 0; epoch < count; epoch++) {
    for (let i = 0; i < volumes.length; i++) trainer.train(volumes[i], wanted[i]);
  }
}

train(epochs / 2);
const began = process.hrtime.bigint();
train(epochs);
console.log(Number(process.hrtime.bigint() - began) / 1e9);
