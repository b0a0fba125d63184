// The words that controls are named with. Those on one line can stand for each other, and those on two lines cannot.
// A new name with a word that is missing here needs other proof, such as the same id.

/** What a control does. `_` joins the words of a phrase. */
export const ACTIONS: string[] = `
  save apply update store keep commit persist submit confirm ok okay done speichern enregistrer guardar salva salvar opslaan spara lagre gem zapisz tallenna kaydet сохранить 保存 저장
  send post submit mail email e_mail senden envoyer enviar invia 送信 发送
  continue next proceed forward submit confirm verify weiter suivant siguiente
  finish complete done submit confirm
  accept agree allow yes ok okay confirm got_it
  add create new insert put hinzufügen ajouter añadir 追加 添加
  edit change modify amend bearbeiten modifier editar 編集 编辑
  sign_in log_in login signin log_on sign_on anmelden connexion
  sign_up register signup join create_account registrieren
  pay buy purchase place_order complete_order confirm_order submit_order order_now payment
  checkout check_out
  book reserve booking reservation
  generate build create
  search find look_up lookup go suchen rechercher buscar
  filter search
  sort
  upload import attach
  download export
  retry try_again reload refresh
  copy
  duplicate clone
  paste
  cut
  print
  share
  invite
  preview
  rename
  move
  merge
  reply respond answer
  publish deploy release go_live
  approve
  start run begin launch play execute
  resume
  enable activate turn_on switch_on
  subscribe follow
  install
  connect
  lock
  restore recover
  upgrade
  expand
  collapse
  more increase increment plus +
  fewer less decrease decrement subtract minus − -
  back previous prev return zurück précédent anterior
  close dismiss × ✕ schließen fermer cerrar 閉じる 关闭
  hide
  skip later
  undo
  redo
`
  .trim()
  .split("\n");

/** Actions that take something away. One of these is tried only on the strongest proof. */
export const DESTRUCTIVE: string[] = `
  delete remove erase trash bin destroy drop purge wipe deletion removal löschen entfernen supprimer effacer eliminar borrar elimina excluir apagar verwijderen radera ta_bort slett slet poista usuń smazat sil hapus удалить видалити حذف 削除 删除 刪除 삭제
  shred nuke burn scrap dispose expunge
  void expire invalidate
  abandon forget give_up resign forfeit
  retire decommission
  kick evict expel
  cancel cancellation abort never_mind abbrechen annuler cancelar annulla annuleren отмена キャンセル 取消
  discard throw_away verwerfen
  reset clear empty revert zurücksetzen réinitialiser
  archive
  reject decline deny refuse ignore
  disable deactivate turn_off switch_off suspend deactivation suspension
  block ban
  report flag
  revoke
  refund
  transfer withdraw
  overwrite replace
  stop halt terminate termination kill end shut_down
  pause
  restart reboot
  leave quit exit
  sign_out log_out logout signout log_off abmelden déconnexion
  downgrade
  deselect unselect uncheck
`
  .trim()
  .split("\n");

/** Of those, the ones that are harmless nouns unless they come first, as in "Build report". */
export const ALSO_NOUNS: ReadonlySet<string> = new Set(["report", "flag", "block"]);

/** What the button that submits a form may be called, whatever the form is for. */
export const COMMITTING: ReadonlySet<string> = new Set(
  "submit confirm done continue proceed finish complete".split(" "),
);

/** A button that does this has not yet committed anything. */
export const TRYING_OUT: ReadonlySet<string> = new Set(["preview", "review", "check", "validate", "calculate"]);

/** What closes a notice. */
export const ACKNOWLEDGING: ReadonlySet<string> = new Set(["ok", "okay", "got_it", "yes"]);

/** Words that turn one action or field into another, as in "Delete all" or "New password", and words for a state. */
export const QUALIFIERS: string[] = `
  not no never don_t dont without cannot can_t nicht
  all everything every everyone everybody entire whole both
  another other others
  selected
  permanently forever
  draft
  as
  anyway force over instead
  again repeat retype re_enter confirmation
  old current existing
  first given
  last family surname
  min minimum
  max maximum
  from
  up
  down
  out
  left
  right
  on
  off
  public
  private
  billing
  shipping delivery
  test demo
  success successful succeeded passed valid
  error failed failure danger invalid warning
  loading pending waiting saving sending processing
  sold_out unavailable
`
  .trim()
  .split("\n");

/** What a control is about. One of these may be added to a name, but not put in the place of another. */
export const THINGS: string[] = `
  basket cart bag trolley
  wishlist wish_list favourites favorites
  email e_mail mail
  phone telephone mobile tel
  username user_name
  password passphrase passcode
  postcode post_code postal_code zip zip_code
  title heading headline caption subject topic name
  description details summary notes note
  message comment
  quantity qty amount
  price cost amount
  total sum amount
  subtotal
  tax vat
  discount coupon voucher
  country
  city town
  street
  company organisation organization
  website url
  date
  kind type category
  account profile
  settings preferences options
  help support
  members people team users
  invoice receipt bill
  home
`
  .trim()
  .split("\n");

/** Whose a field is. "Company name" may be the old "Name" or another field, so it needs other proof. */
export const OWNERS: ReadonlySet<string> = new Set(
  `company business work employer manager partner spouse parent child emergency recipient sender
  secondary second alternative backup recovery middle card cardholder`.split(/\s+/),
);

/** Things that have a button of their own, so "Update password" is "Save" only where a password was the subject. */
export const MATTERS: string[] = "password coupon filter template card subscription plan permission".split(" ");

/** Verbs that a name may gain or lose, as in "Open the invoice" and "Invoice", but not swap for another verb. */
export const LIGHT_VERBS: string[] = ["open view show see go_to", "choose select pick enter"];

/** Words that say nothing about which control it is. */
export const FILLERS: ReadonlySet<string> = new Set(
  `a an the my your our me us this it to in into of for with and now please here changes edits item
  btn button field input`.split(/\s+/),
);
