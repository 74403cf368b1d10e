// A result that has just come in is counted up, a category at a time.

const PAUSE = 900; // ms

export async function countUp(final) {
  const seats = [...final.children];
  const rows = seats.map((seat) => [...seat.querySelectorAll("[data-points]")]);
  if (rows[0].length < 2 || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  final.classList.add("counting");
  rows.flat().forEach((row) => row.classList.add("uncounted"));
  seats.forEach((seat) => {
    seat.querySelector(".score").textContent = 0;
    seat.style.order = seat.className.match(/seat-(\d)/)[1]; // their places would tell the winner
  });
  for (let n = 0; n < Math.max(...rows.map((own) => own.length)); n++) {
    await new Promise((resolve) => setTimeout(resolve, PAUSE));
    seats.forEach((seat, index) => {
      const [row, score] = [rows[index][n], seat.querySelector(".score")];
      if (!row) return;
      row.classList.remove("uncounted");
      score.textContent = Number(score.textContent) + Number(row.dataset.points);
    });
  }
  seats.forEach((seat) => (seat.style.order = ""));
  final.classList.remove("counting");
}
