"""A Textual program whose button lights up, and whose label fades, when it is pressed."""

from textual.app import App, ComposeResult
from textual.widgets import Button, Label


class Counter(App[None]):
    presses: int = 0

    def compose(self) -> ComposeResult:
        yield Button("Count")
        yield Label("n=0.")

    def on_button_pressed(self) -> None:
        self.presses += 1
        label = self.query_one(Label)
        label.update(f"n={self.presses}.")
        label.styles.opacity = 1.0
        label.styles.animate("opacity", 0.2, duration=1.5)


Counter().run()
