// Tells a browser from before Chrome 76 that it is too old, and makes up for what a newer
// television still lacks. It is no module and keeps to ES5, so that any browser can run it.

(function () {
  var chrome = /Chrom(?:e|ium)\/(\d+)/.exec(navigator.userAgent);
  if (!window.Promise || !Promise.allSettled || (chrome && chrome[1] < 76)) {
    document.getElementById("too-old").removeAttribute("hidden");
    return;
  }
  if (!CSS.supports("inset", "0")) keepGaps(); // that came just after `gap` in flex boxes

  /** Such a browser reads `gap`, and uses it only in grids. Margins stand in for it. */
  function keepGaps() {
    var spaced = [];

    function space() {
      spaced.splice(0).forEach(function (margin) { margin.item.style[margin.side] = ""; });
      document.querySelectorAll("main, main :not(svg):not(use):not(path)").forEach(function (box) {
        if (box.childElementCount > 1) spaced = spaced.concat(marginsIn(box));
      });
      spaced.forEach(function (margin) { margin.item.style[margin.side] = margin.size; });
    }

    function marginsIn(box) {
      var style = getComputedStyle(box);
      if (style.display.indexOf("flex") < 0) return [];
      var margins = [];
      var items = Array.from(box.children).filter(function (item) { return item.getClientRects().length; });
      function add(item, side, size) {
        if (parseFloat(getComputedStyle(item)[side]) < parseFloat(size)) margins.push({ item: item, side: side, size: size });
      }
      items.forEach(function (item, index) {
        var last = index === items.length - 1;
        if (style.flexDirection === "column" ? !last : style.flexWrap === "wrap") add(item, "marginBottom", style.rowGap);
        if (style.flexDirection === "row" && !last) add(item, "marginRight", style.columnGap);
      });
      return margins;
    }

    window.addEventListener("load", space);
    window.addEventListener("resize", space);
    document.addEventListener("redrawn", function () { requestAnimationFrame(space); }, true);
  }
})();
