// React with Material UI: an autocomplete that posts an id, a select made of divs, and a pager.
import { useEffect, useState } from "react";
import { createRoot } from "react-dom/client";
import Autocomplete from "@mui/material/Autocomplete";
import Button from "@mui/material/Button";
import CircularProgress from "@mui/material/CircularProgress";
import MenuItem from "@mui/material/MenuItem";
import Pagination from "@mui/material/Pagination";
import Stack from "@mui/material/Stack";
import TextField from "@mui/material/TextField";

const QUERY = "query Jobs($where: Where, $page: Int) { jobs(where: $where, page: $page) { total rows } }";
const STATES = { 1: "Open", 2: "Filled", 3: "Withdrawn" };

function App() {
  const [towns, setTowns] = useState([]), [town, setTown] = useState(null), [team, setTeam] = useState("");
  const [asked, setAsked] = useState(null), [answer, setAnswer] = useState(null), [tried, setTried] = useState(false);
  useEffect(() => { fetch("/towns").then((r) => r.json()).then(setTowns); }, []);
  useEffect(() => {
    if (!asked) return;
    setAnswer(null);
    const headers = { "Content-Type": "application/json", "X-Token": document.querySelector("meta[name=token]").content };
    fetch("/graphql", { method: "POST", headers, body: JSON.stringify({ operationName: "Jobs", query: QUERY, variables: asked }) })
      .then((r) => r.json()).then(({ data }) => setAnswer(data.jobs));
  }, [asked]);
  const search = (event) => {
    event.preventDefault();
    setTried(true);
    setAnswer(null);
    setAsked(town && team ? { where: { town: town.id, team }, page: 1 } : null);
  };
  return <main>
    <h1>Find a job</h1>
    <Stack component="form" direction="row" spacing={2} onSubmit={search}>
      <Autocomplete options={towns} value={town} onChange={(_, chosen) => setTown(chosen)} sx={{ width: 240 }}
        renderInput={(given) => <TextField {...given} label="Location" />} />
      <TextField select label="Team" value={team} onChange={(event) => setTeam(event.target.value)} sx={{ width: 200 }}>
        {["Design", "Sales"].map((name) => <MenuItem key={name} value={name.toLowerCase()}>{name}</MenuItem>)}
      </TextField>
      <Button type="submit">Search</Button>
    </Stack>
    {tried && !asked && <p role="alert">Please choose a location and a team.</p>}
    {asked && !answer && <CircularProgress />}
    {answer && <section>
      <p>{answer.total} jobs found</p>
      <table>
        <thead><tr><th>Reference</th><th>Title</th><th>Salary</th><th>Posted</th><th>State</th></tr></thead>
        <tbody>{answer.rows.map((job) => <tr key={job.id}>
          <td><a href={`/job/${job.id}`}>J-{job.id}</a></td><td>{job.title}</td>
          <td>{job.salary === null ? "Negotiable" : `€${job.salary.toLocaleString("en-US")}`}</td>
          <td>{new Date(job.posted).toLocaleDateString("en-US", { dateStyle: "medium", timeZone: "UTC" })}</td>
          <td>{STATES[job.state]}</td>
        </tr>)}</tbody>
      </table>
      <Pagination count={Math.ceil(answer.total / 10)} page={asked.page} onChange={(_, page) => setAsked({ ...asked, page })} />
    </section>}
  </main>;
}

createRoot(document.getElementById("app")).render(<App />);
