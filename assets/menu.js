// On a narrow screen the menu covers the page. Streamlit closes it only for browsers that call themselves phones.
window.closeMenu ??= (event) => {
  if (innerWidth > 768 || !event.target.closest("[data-testid=stSidebarNavLink]")) return;
  setTimeout(() => document.querySelector("[data-testid=stSidebarCollapseButton] [aria-expanded=true]")?.click());
};
document.addEventListener("click", window.closeMenu);
