// On a student's tab of the app. The tab remembers its place for the next time that they are free.

follow("/class/live", ({ free }) => {
  if (free) return;
  sessionStorage.explored = location.href;
  location.replace("/class");
});
