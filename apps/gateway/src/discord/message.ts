export interface Button {
  readonly label: string;
  /** The id that Discord sends back when the button is pressed, of at most 100 characters. */
  readonly id: string;
  readonly style: keyof typeof STYLES;
}

export interface DiscordReply {
  /** Plain text. None of it is read as markdown, a mention or a link. */
  readonly lines: readonly string[];
  readonly buttons?: readonly Button[];
}

const STYLES = { plain: 2, good: 3, danger: 4 };
const [ROW, BUTTON] = [1, 2];
const MAX_CHARACTERS = 2000;
const CUT = "\n(Cut short here.)";

const toPlainText = (lines: DiscordReply["lines"]) =>
  lines
    .join("\n")
    .replace(/[^\P{Cc}\n]|\p{Bidi_Control}/gu, "\ufffd")
    .replace(/[\\*_~`|<>[\]#@]|:(?=\/|\w+:)|(?<=^ *)-|(?<=^ *\d+)\./gm, "\\$&");

export const fitsInMessage = (lines: DiscordReply["lines"]) =>
  toPlainText(lines).length <= MAX_CHARACTERS;

export function toDiscordMessage({ lines, buttons = [] }: DiscordReply) {
  const text = toPlainText(lines);
  const kept = text.slice(0, MAX_CHARACTERS - CUT.length).replace(/\\+$|[\ud800-\udbff]$/, "");
  const components = buttons.map(({ label, id, style }) => ({
    type: BUTTON,
    style: STYLES[style],
    label,
    custom_id: id,
  }));
  return {
    content: fitsInMessage(lines) ? text : kept + CUT,
    allowed_mentions: { parse: [] },
    components: components.length > 0 ? [{ type: ROW, components }] : [],
  };
}
