// The game of showdown, for report/templates/play.js. A state is a line-up and who is picked up.
function game(words) {
  const [rounds, rock, paper, scissors] = words.map(Number), count = 2 ** rounds;
  const BEATS = {R: "S", S: "P", P: "R"}, NAMES = {R: "rock", P: "paper", S: "scissors"};
  // A long line-up runs down the page, so that a phone has room for it.
  const upright = count > 8;
  const at = (round, place) => {
    const along = (place + 0.5) * 2 ** round - 0.5;
    return upright ? [round + 0.6, along] : [along, rounds - round];
  };

  // Who enters each round. "=" is a tie, and "?" is a match that waits for one to end.
  function playOut(lineup) {
    const table = [lineup];
    for (let left = lineup; left.length > 1; table.push(left))
      left = range(left.length / 2).map(match => {
        const [one, other] = left.slice(2 * match);
        if (!BEATS[one] || !BEATS[other]) return "?";
        return one == other ? "=" : BEATS[one] == other ? one : other;
      });
    return table;
  }

  return {
    width: upright ? rounds + 1.6 : count,
    height: upright ? count : rounds + 1.6,
    start: {lineup: [..."S".repeat(scissors) + "R".repeat(rock) + "P".repeat(paper)], held: null},
    keys: ({lineup, held}) => lineup.map((move, player) => {
      const [x, y] = at(0, player);
      return {x, y, on: player === held, label: `player ${player + 1}: ${NAMES[move]}`};
    }),
    press: ({lineup, held}, player) => held === null ? {lineup, held: player}
      : {lineup: lineup.with(held, lineup[player]).with(player, lineup[held]), held: null},
    judge({lineup}, best) {
      const table = playOut(lineup), text = lineup.join("");
      const round = table.findIndex(winners => winners.includes("="));
      if (round < 0) {
        const rest = text == best ? "" : " Another comes earlier in the alphabet.";
        return {valid: true, best: text == best, words: `Every match of ${text} ends.${rest}`};
      }
      const match = table[round].indexOf("=") + 1;
      return {valid: false, words: `In ${text}, match ${match} of round ${round} is a tie.`};
    },
    draw({lineup, held}, pen) {
      const table = playOut(lineup);
      const each = action => table.forEach((moves, round) =>
        moves.forEach((move, place) => action(move, round, place, at(round, place))));
      const ink = move => hue("RPS".indexOf(move));
      each((move, round, place, [x, y]) => {
        if (round == rounds) return;
        const next = table[round + 1][place >> 1], [u, v] = at(round + 1, place >> 1);
        const way = [[x, y], upright ? [u, y] : [x, v], [u, v]];
        if (next == "=") pen.line(way, "bad");
        else if (BEATS[move] && next == move) pen.line(way, ink(move));
        else pen.line(way, "faint", 1);
      });
      each((move, round, place, [x, y]) => {
        if (BEATS[move]) pen.token(x, y, move, ink(move), true, round ? 0.28 : 0.36);
        else pen.token(x, y, move, move == "=" ? "bad" : "muted", move == "=", 0.28);
        if (round) return;
        pen.text(...upright ? [x - 0.8, y] : [x, y + 0.75], place + 1, "muted");
        if (place === held) pen.disc(x, y, 0.46, "outline ink");
      });
    },
  };
}
