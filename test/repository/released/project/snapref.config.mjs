export default { logins: { ada: { playbook: "_sign-in.yaml", maxAge: "1h" } } };
