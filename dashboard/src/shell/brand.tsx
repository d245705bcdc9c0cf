import logo from '../logo.svg';

export function Brand() {
  return (
    <a className="brand" href="#/">
      <img src={logo} alt="" width={26} height={26} />
      scraper-worker
    </a>
  );
}
