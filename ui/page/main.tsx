import { render } from "preact";

render(<h1>snapref</h1>, document.body);
