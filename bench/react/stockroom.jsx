// A small application of the usual modern kind: React, a component library, a table, a menu, a dialog and a toast.
import * as Mui from "@mui/material";
import { useEffect, useState } from "react";
import { createRoot } from "react-dom/client";

const SHELVES = ["Attic", "Basement", "Garage", "Pantry"];

function PartDialog({ part, onClose, onSave }) {
  const [name, setName] = useState(part.name);
  const [shelf, setShelf] = useState(part.shelf);
  const [wasTried, setWasTried] = useState(false);
  const isLacking = wasTried && !name;
  return (
    <Mui.Dialog open onClose={onClose} fullWidth>
      <Mui.DialogTitle>{part.id ? "Edit a part" : "New part"}</Mui.DialogTitle>
      <Mui.DialogContent>
        <Mui.Stack spacing={2} sx={{ mt: 1 }}>
          <Mui.TextField
            label="Name"
            value={name}
            onChange={({ target }) => setName(target.value)}
            error={isLacking}
            helperText={isLacking && "A part needs a name"}
          />
          <Mui.Autocomplete
            options={SHELVES}
            value={shelf}
            onChange={(_, chosen) => setShelf(chosen)}
            renderInput={(input) => <Mui.TextField {...input} label="Shelf" />}
          />
        </Mui.Stack>
      </Mui.DialogContent>
      <Mui.DialogActions>
        <Mui.Button onClick={() => (name ? onSave({ ...part, name, shelf }) : setWasTried(true))}>Save</Mui.Button>
      </Mui.DialogActions>
    </Mui.Dialog>
  );
}

function PartRow({ part, onMenu }) {
  return (
    <Mui.TableRow hover>
      <Mui.TableCell>
        <Mui.Checkbox slotProps={{ input: { "aria-label": `Choose ${part.name}` } }} />
      </Mui.TableCell>
      <Mui.TableCell>{part.name}</Mui.TableCell>
      <Mui.TableCell>
        <Mui.Chip label={part.shelf} />
      </Mui.TableCell>
      <Mui.TableCell>
        <Mui.Tooltip title={`Change ${part.name}`}>
          <Mui.IconButton onClick={({ currentTarget }) => onMenu({ part, anchor: currentTarget })}>⋮</Mui.IconButton>
        </Mui.Tooltip>
      </Mui.TableCell>
    </Mui.TableRow>
  );
}

function Stockroom() {
  const [parts, setParts] = useState([]);
  const [search, setSearch] = useState("");
  const [page, setPage] = useState(0);
  const [menu, setMenu] = useState();
  const [edited, setEdited] = useState();
  const [toast, setToast] = useState("");
  useEffect(() => void fetch("parts.json").then(async (answer) => setParts(await answer.json())), []);

  const without = ({ id }) => parts.filter((part) => part.id !== id);
  function save(part) {
    setParts([{ id: parts.length + 1, ...part }, ...without(part)]);
    setEdited(undefined);
    setToast(`Saved ${part.name}`);
  }
  function remove(part) {
    setParts(without(part));
    setToast(`Removed ${part.name}`);
  }
  const found = parts.filter(({ name }) => name.includes(search));
  return (
    <Mui.Container>
      <Mui.CssBaseline />
      <Mui.Toolbar sx={{ gap: 2 }}>
        <Mui.Typography variant="h5">Stockroom</Mui.Typography>
        <Mui.TextField label="Search" size="small" value={search} onChange={({ target }) => setSearch(target.value)} />
        <Mui.Button variant="contained" onClick={() => setEdited({ name: "", shelf: null })}>
          Add
        </Mui.Button>
      </Mui.Toolbar>
      <Mui.Table size="small">
        <Mui.TableBody>
          {found.slice(page * 10, page * 10 + 10).map((part) => (
            <PartRow key={part.id} part={part} onMenu={setMenu} />
          ))}
        </Mui.TableBody>
      </Mui.Table>
      <Mui.Typography>{`${found.length} parts`}</Mui.Typography>
      <Mui.Pagination count={Math.ceil(found.length / 10)} page={page + 1} onChange={(_, to) => setPage(to - 1)} />
      <Mui.Menu open={Boolean(menu)} anchorEl={menu?.anchor} onClick={() => setMenu(undefined)}>
        <Mui.MenuItem onClick={() => setEdited(menu.part)}>Edit</Mui.MenuItem>
        <Mui.MenuItem onClick={() => remove(menu.part)}>Remove</Mui.MenuItem>
      </Mui.Menu>
      {edited && <PartDialog part={edited} onClose={() => setEdited(undefined)} onSave={save} />}
      <Mui.Snackbar open={toast !== ""} message={toast} autoHideDuration={8000} onClose={() => setToast("")} />
    </Mui.Container>
  );
}

createRoot(document.getElementById("root")).render(<Stockroom />);
