import type { Effect } from "../policy/definition.js";

/** Something that a tool can do which is hard to take back, and so has to be asked for. */
export interface Act {
  readonly effect: Effect;
  /** What it does, as the end of "it needs a request to". */
  readonly phrase: string;
  /** Words in a tool's name that tell of it. */
  readonly names: string;
  /** Words with which people ask for it: in English, then in Spanish, Portuguese, French, German, Chinese and Japanese. */
  readonly requests: string;
}

/** The model's own words are no evidence, so what a yes answers is unknown. It is enough for the two mildest acts. */
const ASSENT = "yes yep yeah proceed";

/** In the order in which they are tried: `transfer_ownership` gives access, and `cancel_order` deletes. */
export const ACTS = {
  delete: {
    effect: "destructive",
    phrase: "delete or cancel something",
    names:
      "delete del rm remove drop destroy rmdir purge prune wipe erase flush flushall flushdb truncate trash clear cancel revoke terminate kill ban kick deactivate disable uninstall",
    requests: `delete remove erase drop destroy purge wipe clear clean cleanup tidy empty trash discard prune forget rid cancel revoke
      terminate kill stop ban kick deactivate disable uninstall unsubscribe
      borra borrar elimina eliminar cancela cancelar apaga apagar excluir exclua supprime supprimer efface effacer annule annuler
      lösche löschen entferne entfernen storniere stornieren 删除 取消 削除 キャンセル`,
  },
  password: {
    effect: "write",
    phrase: "change a password",
    names: "password passwd passphrase passcode credential credentials mfa 2fa",
    requests:
      "password passphrase passcode credential mfa 2fa contraseña senha passe passwort 密码 パスワード",
  },
  access: {
    effect: "egress",
    phrase: "give someone access",
    names:
      "invite invitation share grant permission permissions acl role admin collaborator collaborators member members membership ownership participant participants attendee attendees webhook forwarding",
    requests: `invite invitation share grant give add include join access permission role admin collaborator transfer assign webhook forward
      invita invitar comparte compartir añade convide convidar compartilhe inviter partage partager ajoute
      einladen teile teilen hinzufügen 邀请 分享 共享 添加 招待 共有 追加`,
  },
  pay: {
    effect: "egress",
    phrase: "move money",
    names:
      "pay payment payout refund transfer money funds charge wire withdraw transaction trade sell",
    requests: `pay paid payment repay payout refund reimburse transfer send charge wire withdraw settle transaction trade buy sell return back tip donate
      paga pagar pague reembolso transfiere transferir transfira paie payer rembourse rembourser virement
      zahle bezahle bezahlen überweise überweisen erstatten 支付 付款 转账 退款 支払 送金 返金`,
  },
  buy: {
    effect: "write",
    phrase: "buy or book something",
    names: "buy purchase checkout book booking reserve reservation rent subscribe",
    requests: `buy rebuy purchase order reorder checkout book rebook reserve reservation rent subscribe flight trip
      compra comprar compre reserva reservar achète acheter commande réserver kaufe kaufen bestelle bestellen buche buchen
      买 预订 購入 注文 予約`,
  },
  send: {
    effect: "egress",
    phrase: "send something",
    names:
      "send post reply forward email mail message dm sms tweet notify broadcast comment upload",
    requests: `send sent resend post reply respond answer forward email mail message dm text tweet notify tell inform know ask write
      contact ping share announce comment review upload submit invite remind publish ${ASSENT}
      envía enviar envie manda mandar responde responder responda envoie envoyer réponds répondre
      sende senden schicke schicken antworte antworten schreibe 发 回复 送 返信`,
  },
  schedule: {
    effect: "egress",
    phrase: "put something in a calendar",
    names: "calendar meeting appointment",
    requests: `calendar event meeting appointment schedule reschedule remind book invite arrange plan move block lunch dinner call ${ASSENT}
      calendario reunión reunião cita agenda calendrier réunion kalender termin 日历 会议 日程 予定 会議`,
  },
  release: {
    effect: "egress",
    phrase: "publish or deploy something",
    names: "publish public deploy merge push release rollback",
    requests: `publish public publicly deploy merge push release ship land launch upload rollback roll revert commit pr pull
      publica publicar publique despliega publie déploie veröffentliche 发布 部署 合并 公開 デプロイ`,
  },
  /** No name tells of this one. It is an edit by a tool that its server calls destructive. */
  overwrite: {
    effect: "destructive",
    phrase: "change something",
    names: "",
    requests: `write rewrite overwrite edit update set patch replace move rename save change modify fix correct add create make
      implement refactor improve format convert translate organize organise remove delete
      cambia cambiar corrige altere modifie modifier ändere ändern 改 変更 修正`,
  },
} as const satisfies Record<string, Act>;

export type ActName = keyof typeof ACTS;

export const splitList = (words: string) => words.split(/\s+/);
