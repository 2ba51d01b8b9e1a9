// A link carries its token after the #, which is never sent, so no proxy or server can log it.
function useLink() {
  const token = location.hash.replace(/^#(%(25)*23)?/, "").match(/^[a-z2-7]{20,}/i)?.[0];
  if (!token) return;
  history.replaceState(null, "", location.pathname + location.search);
  const field = document.getElementById("token");
  field.value = token;
  field.form.submit();
}
addEventListener("hashchange", useLink);
useLink();
