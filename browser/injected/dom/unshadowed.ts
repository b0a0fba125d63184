// A form's field hides the form's own member of the same name: with <input name="parentNode">, `form.parentNode` is that
// field. The build passes every read of a DOM member through this function (scripts/unshadow-forms.ts), so the rest of
// the injected code need not care. Names on `document` and `window` hide nothing in an isolated world.

const Form = HTMLFormElement;

const OWN_MEMBERS: ProxyHandler<HTMLFormElement> = {
  get(form, name) {
    const member: unknown = Reflect.get(Form.prototype, name, form);
    return typeof member === "function" ? (member.bind(form) as unknown) : member;
  },
  set: (form, name, value) => Reflect.set(Form.prototype, name, value, form),
};

export function unshadowed<T>(value: T): T | HTMLFormElement {
  return value instanceof Form ? new Proxy(value, OWN_MEMBERS) : value;
}
