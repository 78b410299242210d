// The game of factory, for report/templates/play.js. A state tells which lessons have been given.
function game([, ...rows]) {
  const everyone = range(rows.length), size = rows.length;
  const cells = everyone.flatMap(worker => everyone.map(machine => ({worker, machine})));
  const lessons = cells.filter(({worker, machine}) => rows[worker][machine] == "0");

  // Plays every day until one leaves a machine idle. That day lists who comes and what they take.
  function badDay(taught) {
    const skills = rows.map(row => [...row].map(digit => digit == "1")), seen = new Set();
    lessons.forEach(({worker, machine}, key) => skills[worker][machine] = taught[key]);
    const without = (items, gone) => items.filter(item => item !== gone);
    function rest(waiting, free) {
      if (!waiting.length) return free.length ? {turns: [], idle: free} : null;
      if (seen.has(`${waiting} ${free}`)) return null;
      seen.add(`${waiting} ${free}`);
      for (const worker of waiting) {
        const choices = free.filter(machine => skills[worker][machine]);
        for (const machine of choices.length ? choices : [null]) {
          const day = rest(without(waiting, worker), without(free, machine));
          if (day) return {...day, turns: [{worker, machine}, ...day.turns]};
        }
      }
      return null;
    }
    return rest(everyone, everyone);
  }

  return {
    width: size + 2, height: size + 1.4,
    start: lessons.map(() => false),
    keys: taught => lessons.map(({worker, machine}, key) => ({
      x: machine + 1, y: worker + 1, on: taught[key],
      label: `teach machine ${machine + 1} to worker ${worker + 1}`,
    })),
    press: toggled,
    judge(taught, best) {
      const given = taught.filter(Boolean).length, day = badDay(taught);
      const count = plural(given, "lesson");
      if (!day) return {valid: true, best: given == best, words: `${count}. No day goes wrong.`};
      const turns = day.turns.map(({worker, machine}) => `worker ${worker + 1} ` +
        (machine === null ? "finds nothing" : `takes machine ${machine + 1}`));
      const idle = series(day.idle.map(machine => `machine ${machine + 1}`));
      const words = `${count}. One day, in this order: ${turns.join("; ")}. Nobody runs ${idle}.`;
      return {valid: false, words};
    },
    draw(taught, pen) {
      const day = badDay(taught) ?? {turns: [], idle: []}, middle = (size + 1) / 2;
      pen.text(middle, -0.25, "machine", "muted", 12);
      pen.text(0, 0.3, "worker", "muted", 12);
      for (const n of everyone) {
        pen.text(0.2, n + 1, n + 1, "muted");
        pen.text(n + 1, 0.25, n + 1, "muted");
        if (day.idle.includes(n)) pen.text(n + 1, size + 0.7, "idle", "strong bad", 12);
      }
      for (const {worker, machine} of cells) {
        const [x, y] = [machine + 1, worker + 1];
        pen.box(x, y, 0.96, 0.96, "outline rule");
        if (rows[worker][machine] == "1") pen.box(x, y, 0.5, 0.5, "solid hue0");
      }
      for (const {worker, machine} of lessons.filter((_, key) => taught[key]))
        pen.disc(machine + 1, worker + 1, 0.27, "ring ink");
      day.turns.forEach(({worker, machine}, turn) => {
        const place = turn + 1 + (["st", "nd", "rd"][turn] ?? "th");
        pen.text(size + 1, worker + 0.85, place, machine === null ? "strong bad" : "muted", 12);
        if (machine === null) pen.text(size + 1, worker + 1.15, "stuck", "strong bad", 12);
        else pen.box(machine + 1, worker + 1, 0.8, 0.8, "outline hue1");
      });
    },
  };
}
