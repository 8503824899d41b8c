// Try it: getaway simulate "exec:node examples/ducker.js" steady random random --deals 1000
const readline = require("node:readline");

const rank = (card) => "23456789TJQKA".indexOf(card[0]);
const suit = (card) => card[1];
const lowToHigh = (cards) => [...cards].sort((a, b) => rank(a) - rank(b) || (suit(a) < suit(b) ? -1 : 1));

function choose({ legal_moves, trick }) {
  if (legal_moves.includes("decline")) return "decline"; // the offer of the next player's hand
  const cards = lowToHigh(legal_moves);
  if (trick.length === 0) return cards[0];
  const led = suit(trick[0][1]);
  const top = Math.max(...trick.filter(([, card]) => suit(card) === led).map(([, card]) => rank(card)));
  // The best card that stays under the top one. Failing that, shed the highest.
  return cards.findLast((card) => suit(card) === led && rank(card) < top) ?? cards.at(-1);
}

readline.createInterface({ input: process.stdin }).on("line", (line) => {
  const message = JSON.parse(line);
  if (message.type === "move") console.log(JSON.stringify({ move: choose(message) }));
});
