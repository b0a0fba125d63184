// Like many a site, it asks some visitors and not others.
if (Math.random() < 0.5) document.querySelector("dialog").showModal();
