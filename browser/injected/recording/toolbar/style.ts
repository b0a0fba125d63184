/** The body's children now inherit from the slot, so it must pass on even what `box-sizing: inherit` asks for. */
export const STYLE = `
slot { all: inherit; display: contents; animation: none; transition: none; zoom: 1; }
.layer { all: initial; display: none; position: fixed; inset: 0; pointer-events: none; user-select: none; direction: ltr;
  font: 500 12px/16px system-ui, sans-serif; color: #f4f6f8; }
.layer:popover-open { display: block; }
@media print { .layer:popover-open { display: none; } }
.layer * { box-sizing: border-box; }
.bar, .tip, .message { background: #1c2128; box-shadow: 0 0 0 1px #ffffff2e, 0 4px 16px #0000004d; }
.bar { position: absolute; width: 40px; padding: 4px; border-radius: 12px; pointer-events: auto; cursor: pointer; }
.button { position: relative; display: grid; place-items: center; width: 32px; height: 32px; border-radius: 8px; color: #c3cbd4; }
.button.under { background: #ffffff1f; color: #fff; }
.button.chosen { background: #3d7bfd; color: #fff; }
.button.off svg { opacity: .35; }
.button svg { width: 18px; height: 18px; fill: none; stroke: currentColor; stroke-width: 1.7; stroke-linecap: round; stroke-linejoin: round; }
.grip { height: 44px; cursor: grab; align-content: center; gap: 5px; font-size: 11px; line-height: 11px; font-variant-numeric: tabular-nums; }
.dot { width: 10px; height: 10px; border-radius: 50%; background: #ff5257; box-shadow: 0 0 0 3px #ff525740; }
.rule { height: 1px; margin: 4px; background: #ffffff24; }
.tip, .message { position: absolute; right: calc(100% + 12px); width: max-content; border-radius: 8px; color: #f4f6f8; pointer-events: none; }
.left .tip, .left .message { right: auto; left: calc(100% + 12px); }
.tip { display: none; padding: 6px 10px; }
.under > .tip { display: block; }
.message { top: 0; max-width: min(420px, 70vw); margin: 0 -4px; padding: 8px 12px; }
.message:empty, .bar:has(.under) .message { display: none; }
.title:has(+ .code:not(:empty)) { color: #9aa5b1; }
.code { margin-top: 2px; max-height: 96px; overflow: hidden; font-family: ui-monospace, monospace; font-weight: 400; white-space: pre-wrap; overflow-wrap: anywhere; }
.code:empty { display: none; }
.mark { position: absolute; border-radius: 3px; background: #3d7bfd29; outline: 2px solid #3d7bfd; }
.name { position: absolute; max-width: min(360px, 90vw); padding: 2px 6px; border-radius: 4px; background: #2563d9; color: #fff;
  overflow: hidden; white-space: nowrap; text-overflow: ellipsis; }
`;
