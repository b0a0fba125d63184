// A form's field hides the form's own member of the same name: with <input name="parentNode">, `form.parentNode` is that
// field. The build passes every read of a DOM member through this function (scripts/unshadow-forms.ts), so the rest of
// the injected code need not care. Names on `document` and `window` hide nothing in an isolated world.

const FORM = HTMLFormElement.prototype;
const { getPrototypeOf } = Reflect;

const OWN_MEMBERS: ProxyHandler<HTMLFormElement> = {
  get(form, name) {
    const member: unknown = Reflect.get(FORM, name, form);
    return typeof member === "function" ? (member.bind(form) as unknown) : member;
  },
  set: (form, name, value) => Reflect.set(FORM, name, value, form),
};

export function unshadowed<T>(value: T): T | HTMLFormElement {
  // Much quicker than `instanceof`. A page's subclass of a form does not show in an isolated world.
  const isForm = typeof value === "object" && value !== null && getPrototypeOf(value) === FORM;
  return isForm ? new Proxy(value as T & HTMLFormElement, OWN_MEMBERS) : value;
}
