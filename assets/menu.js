// On a narrow screen the menu covers the page. Streamlit closes it only for browsers that call themselves phones.
window.closeMenu ??= (event) => {
  if (innerWidth > 768 || !event.target.closest("[data-testid=stSidebarNavLink]")) return;
  setTimeout(() => document.querySelector("[data-testid=stSidebarCollapseButton] [aria-expanded=true]")?.click());
};
document.addEventListener("click", window.closeMenu);

// Streamlit keeps the place to which the last page was scrolled, and would open the next one in its middle.
window.startAtTop ??= (page) => {
  if (window.lastPage && window.lastPage !== page) document.querySelector("[data-testid=stMain]")?.scrollTo(0, 0);
  window.lastPage = page;
};
