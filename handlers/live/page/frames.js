// The frames that the server sends. handlers/messages/page/frames.py says what each field means.

/**
 * @typedef {object} Seat
 * @property {string} name
 * @property {string} label
 * @property {boolean} isYou
 * @property {"here" | "thinking" | "picked" | "away" | "out" | "left"} state
 * @property {string} note
 * @property {number | null} ducks
 * @property {number | null} inRound
 * @property {number | null} place
 */

/**
 * @typedef {{cards: number[], ducks: number, isFull: boolean, label: string}} Row
 * @typedef {{row: number, ducks: number | null, label: string}} RowChoice
 * @typedef {{row: number | null, isLeft: boolean, isCostly: boolean, text: string}} Landing
 * @typedef {{card: number, label: string, landing: Landing | null, wish: number | null}} Choice
 * @typedef {{card: number, isYours: boolean, text: string}} Drafted
 * @typedef {{seat: number, card: number, row: number, taken: number[], ducks: number, after: Row}} Step
 * @typedef {{id: string, before: Row[], cards: [number, number][], steps: Step[]}} Turn
 * @typedef {{label: string, command: string, argument: string, isPrimary: boolean}} Button
 * @typedef {Record<"rows" | "who" | "scores" | "hand" | "last" | "unseen" | "rules", string>} Facts
 */

/**
 * @typedef {object} News
 * @property {number} number
 * @property {string} text
 * @property {"turn" | "deal" | "standings" | "win" | "end" | "notice"} kind
 * @property {[number, string][]} remarks
 * @property {Seat[]} standings
 * @property {string} title
 */

/**
 * @typedef {object} View
 * @property {"view"} kind
 * @property {number} version
 * @property {string} language
 * @property {boolean} isListener
 * @property {"lobby" | "draft" | "play" | "over"} stage
 * @property {string} title
 * @property {string} subtitle
 * @property {string} status
 * @property {string} question
 * @property {number | null} game
 * @property {number | null} prompt
 * @property {number | null} secondsLeft
 * @property {number | null} secondsAllowed
 * @property {Seat[]} seats
 * @property {Row[]} rows
 * @property {boolean} growsLeft
 * @property {RowChoice[]} rowChoices
 * @property {Choice[]} hand
 * @property {boolean} mayPick
 * @property {number | null} pick
 * @property {Choice[]} draft
 * @property {Drafted[]} drafted
 * @property {number[] | null} unseen
 * @property {Turn[]} turns
 * @property {string} lead
 * @property {string[]} details
 * @property {Facts} facts
 * @property {Button[]} buttons
 * @property {Button[]} extras
 * @property {Button[]} phrases
 * @property {boolean} mayTalk
 * @property {boolean} mayHint
 * @property {News[]} news
 * @property {number} confirm
 */

/**
 * @typedef {{kind: "note", text: string, move: number}} Note
 * @typedef {{kind: "advice", text: string, game: number, prompt: number, isPlain: boolean}} Advice
 * @typedef {{kind: "moved", table: string}} Moved
 * @typedef {{kind: "shut", text: string}} Shut
 * @typedef {{kind: "talk", text: string}} Talk
 * @typedef {View | Note | Advice | Talk | Moved | Shut} Frame
 */

export {};
