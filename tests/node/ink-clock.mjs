// An Ink program with a spinner, a clock, and a count of keys.
import { createElement, useEffect, useState } from "react";
import { render, Text, useInput } from "ink";

/** @returns {import("react").ReactElement} */
function Clock() {
  const [frame, setFrame] = useState(0);
  const [keys, setKeys] = useState(0);
  useInput(() => setKeys((n) => n + 1));
  useEffect(() => {
    const ticker = setInterval(() => setFrame((n) => n + 1), 80);
    return () => clearInterval(ticker);
  }, []);
  const time = new Date().toISOString().slice(11, 19);
  return createElement(Text, { color: frame % 2 ? "cyan" : "green" }, `${"⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏"[frame % 10]} ${time} n=${keys}. frame ${frame}`);
}

render(createElement(Clock));
