document.body.textContent = "ctxkit";
